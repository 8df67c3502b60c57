# A Stage Map plan or a tasks.md. The plan reader judges its stages, graph and paths.
extends: clarifications
recognised-by: [Stage Map, Dependency graph, 의존 그래프]

checks: [plan]
