pkg_check_modules(cjose REQUIRED IMPORTED_TARGET cjose)
sluice_library(identity
  SOURCES authenticator.cpp claims.cpp issuer.cpp jwt.cpp tokens.cpp
  PUBLIC sluice::base sluice::config
  PRIVATE Boost::headers sluice::mcp sluice::outbound PkgConfig::cjose)
