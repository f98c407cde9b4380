site_name: Cutline
site_description: Exact, fast model evaluation that ends in a decision.
site_dir: dist/site
use_directory_urls: false # so that the pages also open from a folder

theme:
  name: material
  font: false # no remote fonts
  features: [content.code.copy, navigation.sections]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

extra_css: [outputs.css]
hooks: [docs/generate.py]
exclude_docs: |
  /generate.py
  /tutorials.py
  /data/
  /wine.html
  __pycache__/

validation:
  omitted_files: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_source: false

nav:
  - Quickstart: index.md
  - Tutorial: tutorial.md
  - 튜토리얼: tutorial.ko.md
  - Guides:
      - Fraud: guides/fraud.md
      - Diagnostic study: guides/paper.md
      - Ship the decision: guides/shipping.md
      - CI gate: guides/gate.md
      - The slice that broke: guides/slices.md
      - Cross-validation: guides/cross-validation.md
      - Language models: guides/language-models.md
      - Rankings: guides/ranking.md
      - Switching a script: guides/switching.md
      - Plots and the report: guides/plots.md
      - Your own metric: guides/own-metric.md
      - Scale: scale.md
  - Reference:
      - API: reference/api.md
      - Commands: reference/commands.md
      - Metrics: reference/metrics.md
      - Rules: rules.md
      - Files: files.md
      - The rule file: rule-format.md
      - scikit-learn: scikit-learn.md
      - Limits: limits.md
  - Evidence:
      - Methods: methods.md
      - Simulation: simulation.md
      - Speed: speed.md
  - Development:
      - Architecture: architecture.md
      - Contributing: contributing.md
