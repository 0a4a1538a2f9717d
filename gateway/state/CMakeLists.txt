sluice_library(state
  SOURCES approvals.cpp audit_line.cpp audit_rows.cpp callback.cpp database.cpp history.cpp
    password_tokens.cpp passwords.cpp schema.cpp store.cpp stored_text.cpp trail.cpp webhook.cpp
  PUBLIC sluice::source sluice::sql PRIVATE PkgConfig::RE2 sluice::http sluice::outbound)
