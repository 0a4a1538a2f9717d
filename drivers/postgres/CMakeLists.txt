find_package(PostgreSQL 14 REQUIRED) # The first libpq with pipelines.
bundled_driver(postgres SOURCES driver.cpp login.cpp LIBRARIES postgres_engine PostgreSQL::PostgreSQL)
