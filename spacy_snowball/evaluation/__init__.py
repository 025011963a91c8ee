"""Put a number on a table or on fills."""
