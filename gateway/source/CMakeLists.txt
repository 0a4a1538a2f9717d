sluice_library(source
  SOURCES connection.cpp crew.cpp drivers.cpp lease.cpp leash.cpp login.cpp page.cpp row_text.cpp source.cpp
  PUBLIC sluice::base sluice::config sluice::loader)
