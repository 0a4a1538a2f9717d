# The checks that need what 2026-07-28 deprecates, which Sluice leaves out.
server:
  # Roots
  - input-required-result-basic-list-roots
  # Sampling
  - input-required-result-basic-sampling
  # Roots and sampling together
  - input-required-result-multiple-input-requests
  # The suite probes undeclared capabilities with sampling alone. endpoint_test.cpp does so with elicitation.
  - input-required-result-capability-check
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
