# Questions that only a person can answer. Every report has this section, and a plan may.
abstract: true

sections:
  - title: Clarification Items
    optional: true
    table:
      rule: clarification
      instead: nothing
      columns:
        - {name: ID, required: true, unique: true, pattern: 'C-[0-9]{3}', like: C-001}
        - Ticket ID
        - Kind
        - {name: Statement, required: true}
        - Expected form
        - {name: Blocks, required: true, enum: [next-phase, approval, none]}
        - {name: Status, required: true, enum: [open, answered]}
        - User input
