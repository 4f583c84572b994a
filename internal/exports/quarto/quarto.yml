# Written by tabdat install --quarto. A document takes it in with: metadata-files: [_tabdat/quarto.yml]
syntax-definitions: [_tabdat/tabdat.xml]
filters:
  - { path: _tabdat/captions.lua, at: pre-ast }
  - { path: _tabdat/outputs.lua, at: pre-ast }
