site_name: Consensus
site_dir: dist/manual
theme:
  font: false # The site fetches nothing from another one.
  features: [content.code.copy, navigation.sections]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: indigo }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo }
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
nav:
  - Contents: index.md
  - getting-started.md
  - Guides:
      - guides/review-a-plan.md
      - guides/review-a-spec-folder.md
      - guides/check-a-build-in-ci.md
      - guides/review-as-a-team.md
      - guides/hold-risky-actions.md
      - guides/ask-a-council.md
  - Reviewing:
      - page.md
      - terminal.md
      - commands.md
      - reviewing.md
      - rules.md
      - spec-folders.md
      - builds.md
      - markdown.md
      - anchors.md
      - notifications.md
  - Agents and models:
      - agents.md
      - long-answers.md
      - models.md
      - runs.md
      - answering.md
      - councils.md
      - guarding-agents.md
      - governance.md
      - workflows.md
      - jobs.md
  - Running a server:
      - server.md
      - teams.md
      - deployment.md
      - platforms.md
      - secrets.md
      - files.md
      - upgrading.md
      - moving.md
  - Programming:
      - library.md
      - operations.md
      - architecture.md
      - development.md
      - benchmarks.md
  - Help:
      - glossary.md
      - problems.md
