# The scenarios that need what 2026-07-28 deprecates, which Sluice leaves out.
server:
  # Logging
  - logging-set-level
  - tools-call-with-logging
  # Sampling
  - tools-call-sampling
