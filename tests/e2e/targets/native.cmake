target_test(postgres database)
target_test(mysql database)
target_test(sqlite)
