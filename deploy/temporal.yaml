# Temporal's dynamic configuration: a worker gets a turn's next step in the answer to its last.
system.enableActivityEagerExecution:
  - value: true
system.enableEagerWorkflowStart:
  - value: true
