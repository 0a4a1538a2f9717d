# What the ODBC and JDBC drivers share.
add_library(bridge STATIC EXCLUDE_FROM_ALL
            connection.cpp mysql_session.cpp plain_sql.cpp postgres_session.cpp secrets.cpp sqlite_session.cpp
            standard_catalog.cpp standard_session.cpp)
target_compile_options(bridge PRIVATE ${SLUICE_WARNINGS})
target_link_libraries(bridge PUBLIC mysql_engine postgres_engine sqlite_engine)
