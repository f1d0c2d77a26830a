# Temporal's dynamic configuration: a worker gets a turn's next step in the answer to its last.
system.enableActivityEagerExecution:
  - value: true
system.enableEagerWorkflowStart:
  - value: true
# The server would report itself to its makers every day.
frontend.enableServerVersionCheck:
  - value: false
