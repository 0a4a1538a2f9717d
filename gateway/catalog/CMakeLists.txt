sluice_library(catalog SOURCES catalog.cpp lookups.cpp PUBLIC sluice::source)
