find_package(SQLite3 3.38 REQUIRED)
bundled_driver(sqlite SOURCES driver.cpp memory.cpp open.cpp LIBRARIES sqlite_engine SQLite::SQLite3)
