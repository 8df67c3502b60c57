- id: okstra-validate
  name: okstra documents
  description: Check briefs, plans and reports against their contracts. Needs git-okstra on PATH.
  entry: git okstra validate --changed --
  language: system
  require_serial: true
