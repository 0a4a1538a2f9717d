#pragma once

#include <span>
#include <string_view>

#include "config/settings.hpp"
#include "config/toml_value.hpp"

namespace sluice::config {

template <class Section>
struct TomlKey {
  std::string_view name;
  void (*set)(Section&, const TomlValue&);
};

/// The keys of [server] and of [sources.NAME], in the order in which they are read.
std::span<const TomlKey<ServerSettings>> server_keys();
std::span<const TomlKey<SourceSettings>> source_keys();

/// Whether the key, given with its section, asks for a protection or a feature that this version lacks.
bool is_unavailable(std::string_view key);

}  // namespace sluice::config
