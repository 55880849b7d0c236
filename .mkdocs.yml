site_name: dropout-proofs
site_description: Prove or refute statements about dropout
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
extra_css:
  - site.css
exclude_docs: |
  *.py
  __pycache__/
hooks:
  - docs/mathml.py
markdown_extensions:
  - tables
  - pymdownx.arithmatex:
      generic: true
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - Claims:
      - claims.md
      - verdicts.md
      - adding-a-paper.md
      - errata.md
  - Networks:
      - networks.md
      - rademacher.md
  - Alpha-dropout:
      - alpha.md
      - data.md
      - sklearn.md
      - formulas.md
  - Output:
      - report.md
      - figures.md
  - Reference:
      - cli.md
      - api.md
      - parallel.md
      - limits.md
      - benchmarks.md
      - changelog.md
