sluice_library(catalog
  SOURCES catalog.cpp lookups.cpp survey.cpp types.cpp
  PUBLIC sluice::source sluice::sql)
