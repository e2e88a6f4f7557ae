site_name: pomsim
site_description: Find out how to play, and how to balance, a tabletop game
theme:
  name: material
  font: false # so that reading it asks no other host for anything
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }
use_directory_urls: false # so that it also opens from the disk
strict: true
validation:
  omitted_files: warn
  anchors: warn
hooks: [docs/hooks.py]
exclude_docs: hooks.py
markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/hooks.py]
            heading_level: 3
            show_root_heading: true
            show_source: false
            show_bases: false
            separate_signature: true
            show_signature_annotations: true
            members_order: source
            filters: ["!^_"]
nav:
  - index.md
  - Tutorials:
      - For a designer: tutorial.md
      - For a card game's designer: tutorial-cards.md
      - For a player: tutorial-player.md
      - For a researcher: tutorial-researcher.md
      - terms.md
  - Using it:
      - commands.md
      - games.md
      - strategies.md
      - learning.md
      - playtest.md
      - cards.md
      - playing.md
      - guide.md
      - environments.md
      - reports.md
      - long-runs.md
  - The games:
      - pompom.md
      - pompom-guide.md
      - pompeji.md
      - pompeji-guide.md
      - classics.md
      - players.md
      - findings.md
  - Reference:
      - library.md
      - api.md
      - json.md
      - run-folder.md
      - CHANGELOG.md
  - Behind it:
      - methods.md
      - references.md
      - performance.md
      - platforms.md
      - architecture.md
