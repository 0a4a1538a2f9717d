sluice_test(base SOURCES base_test.cpp LIBRARIES sluice::base)
