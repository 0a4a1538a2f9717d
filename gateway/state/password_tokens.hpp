#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "sql/statement.hpp"

namespace sluice::state {

/// In any letter case.
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// "password", "MASTER_PASSWORD", "@userPwd".
bool names_a_password(std::string_view name);

/// For each token, whether it gives a password. The statement need not have been parsed.
std::vector<bool> password_tokens(const sql::Statement& statement);

}  // namespace sluice::state
