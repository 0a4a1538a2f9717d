#pragma once

#include "config/settings.hpp"
#include "config/text_file.hpp"
#include "config/toml_section.hpp"
#include "config/toml_value.hpp"

// Each reads its sections of the document, and may rely on those that come before it here.
namespace sluice::config {

/// [server], [audit], [approval], [export] and [workspace].
void read_server(const TomlSection& document, Settings& settings);

void read_sources(const TomlSection& document, Settings& settings);

/// [roles], [users] and [oauth].
void read_people(const TomlSection& document, Settings& settings);

void read_tools(const TomlSection& document, Settings& settings);

/// For a source or a role's own login, once its `password` has been read.
template <class Login>
void set_password_file(Login& login, const TomlValue& value) {
  login.password_file = value.path();
  if (login.password_file.empty()) return;
  if (!login.password.empty()) throw BadSettings("give either password or password_file");
  read_password(login.password_file);
}

}  // namespace sluice::config
