# A side entrance to the lifecycle. The lenses and the range of the cap are in brief.yaml.
extends: report
recognised-by: [Improvement Candidates]

task:
  order: 7
  purpose: Find ranked improvements in a part of the codebase
  verdicts: [candidates-ready, no-candidates]
  next: pending-routing-decision
  workers: analysers

lists:
  # Both in the order of the ranking.
  severities: [critical, high, medium, low]
  efforts: [S, M, L, XL]
  consensus-classes: [full, partial, contested, worker-unique]
  candidate-phases: [requirements-discovery, implementation-planning, error-analysis]

caps:
  grilling-questions: 12

sections:
  - title: Improvement Candidates
    table:
      rule: candidate-columns
      exact: true
      columns:
        - name: Cand ID
          rule: candidate-id
          required: true
          unique: true
          pattern: 'I-[0-9]{3}'
          like: I-001
        - {name: Lens, rule: candidate-lens, required: true, count: {min: 1, max: 2}, enum: lenses}
        - {name: Title, rule: candidate-title, required: true, severity: warning}
        - {name: Scope, rule: candidate-scope, required: true, count: {min: 1}}
        - {name: Severity, rule: candidate-rank, required: true, enum: severities, severity: warning}
        - {name: Effort, rule: candidate-rank, required: true, enum: efforts, severity: warning}
        - {name: Consensus, rule: candidate-sources, required: true, enum: consensus-classes}
        - name: Source workers
          rule: candidate-sources
          required: true
          count: {min: 1}
          pattern: '[^:]+:[A-Za-z0-9._-]+'
          like: 'claude:F-001'
        - name: Recommended next-phase
          rule: candidate-next-phase
          required: true
          enum: candidate-phases
        - {name: Evidence, rule: candidate-evidence, required: true, severity: warning}

checks: [candidate-sources, candidate-verdict, candidate-bounds]
