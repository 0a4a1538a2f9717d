sluice_library(access
  SOURCES authorize.cpp columns.cpp errors.cpp functions.cpp guarded.cpp names.cpp parameters.cpp
          patterns.cpp policy.cpp read.cpp shapes.cpp side_doors.cpp sights.cpp standing.cpp state.cpp
          suggestions.cpp tables.cpp unknown_engine.cpp write.cpp
  PUBLIC sluice::catalog sluice::sql)
