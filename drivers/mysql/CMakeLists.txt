pkg_check_modules(MariaDB REQUIRED IMPORTED_TARGET libmariadb>=3.3)
bundled_driver(mysql SOURCES driver.cpp login.cpp types.cpp LIBRARIES mysql_engine PkgConfig::MariaDB)
