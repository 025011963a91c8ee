title: "Learn a table from text and five example rows"
description: >-
  Tags a corpus once, bootstraps a table from the seeds, compares the strategies, scores the table against a gold one
  and packages the learned pipeline. The example data is synthetic. For your own:
  `spacy project run all . --vars.corpus news.jsonl --vars.seeds seeds.csv --vars.gold gold.csv`

vars:
  corpus: "assets/corpus.jsonl"
  seeds: "assets/seeds.csv"
  gold: "assets/gold.csv"
  config: "configs/default.cfg"
  strategy: "auto"
  # What a row says, such as "{organization} is based in {location}", and who reads for it. Both may stay empty.
  meaning: ""
  reader: ""
  model: "en_core_web_sm"
  name: "snowball_headquarters"
  output: "output"
  roles_corpus: "assets/roles/corpus.jsonl"
  roles_classes: "assets/roles/classes.csv"
  roles_test: "assets/roles/test.jsonl"

workflows:
  all: [annotate, bootstrap, combine, evaluate, package]
  roles: [roles-learn, roles-extract, roles-evaluate]

# In `deps`, a slash follows some files: spaCy would join two bare variables into one path, and it ignores the slash.
commands:
  - name: annotate
    help: "Tag the corpus and fill the cache"
    script:
      - >-
        python -m spacy_snowball annotate "${vars.corpus}" --seeds "${vars.seeds}" --model "${vars.model}"
    deps: ["${vars.corpus}/", "${vars.seeds}"]

  - name: bootstrap
    help: "Learn the table and the pipeline"
    script:
      - >-
        python -m spacy_snowball learn "${vars.corpus}" --seeds "${vars.seeds}" --model "${vars.model}"
        --config "${vars.config}" --strategy "${vars.strategy}" --meaning "${vars.meaning}" --reader "${vars.reader}"
        --output "${vars.output}/learned"
    deps: ["${vars.corpus}/", "${vars.seeds}/", "${vars.config}"]
    outputs: ["${vars.output}/learned"]

  - name: combine
    help: "Run each learner and each combination of them, and compare their tables"
    script:
      - >-
        python -m spacy_snowball compare "${vars.corpus}" --seeds "${vars.seeds}" --model "${vars.model}"
        --config "${vars.config}" --gold "${vars.gold}" --output "${vars.output}/compared"
    deps: ["${vars.corpus}/", "${vars.seeds}/", "${vars.config}/", "${vars.gold}"]
    outputs: ["${vars.output}/compared"]

  - name: evaluate
    help: "Score the learned table against the gold one"
    script:
      - >-
        python -m spacy_snowball evaluate "${vars.output}/learned" --gold "${vars.gold}"
    deps: ["${vars.output}/learned", "${vars.gold}"]

  - name: package
    help: "Build the learned pipeline into a package that pip installs"
    script:
      - >-
        python -m spacy_snowball package "${vars.output}/learned" --name "${vars.name}"
        --output "${vars.output}/package"
    deps: ["${vars.output}/learned/model"]
    outputs: ["${vars.output}/package"]

  - name: roles-learn
    help: "Learn role patterns from texts marked relevant or not"
    script:
      - >-
        python -m spacy_snowball roles learn "${vars.roles_corpus}" --classes "${vars.roles_classes}"
        --model "${vars.model}" --output "${vars.output}/roles"
    deps: ["${vars.roles_corpus}/", "${vars.roles_classes}"]
    outputs: ["${vars.output}/roles"]

  - name: roles-extract
    help: "Fill the roles in other texts"
    script:
      - >-
        python -m spacy_snowball extract "${vars.output}/roles/model" "${vars.roles_test}"
        --output "${vars.output}/fills"
    deps: ["${vars.output}/roles/model", "${vars.roles_test}"]
    outputs: ["${vars.output}/fills"]

  - name: roles-evaluate
    help: "Score those fills by head noun"
    script:
      - >-
        python -m spacy_snowball evaluate "${vars.output}/fills" --gold "${vars.roles_test}"
    deps: ["${vars.output}/fills", "${vars.roles_test}"]
