"""Ways to tell, from what is believed so far, which contexts state the relation."""
