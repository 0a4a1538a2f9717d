sluice_library(access
  SOURCES functions.cpp names.cpp read.cpp suggestions.cpp tables.cpp
  PUBLIC sluice::catalog sluice::sql)
