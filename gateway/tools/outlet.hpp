#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "source/row_text.hpp"
#include "tools/call.hpp"

namespace sluice::tools {

/// What export_query was asked for.
struct Export {
  Database database;
  std::string sql;
  std::vector<access::Parameter> parameters;
  source::Format format;

  /// "csv" or "jsonl".
  std::string_view extension() const { return format == source::Format::csv ? "csv" : "jsonl"; }
};

/// A transport's way of handing over an export.
class Outlet {
 public:
  virtual ~Outlet() = default;

  /// It may block, and throws Error.
  virtual Answer deliver(Call& call, const Export& request) = 0;
};

/// Takes an export's text, piece by piece.
class Sink {
 public:
  virtual ~Sink() = default;

  /// It may block until `stop` fires. False if it takes no more. Throws Error.
  virtual bool write(std::string piece, const std::stop_token& stop) = 0;

  /// Called a few times a second, on another thread.
  virtual void show_progress(std::uint64_t /*rows*/, std::uint64_t /*bytes*/) {}
};

/// Runs the statement on a connection of its own, within the limits of [export], and waits until the sink has
/// it all. The Answer has the rows' count and the database's notices. Throws Error, which is `cancelled` if
/// `stop` fired or the sink took no more. Either way, the call's entry has the rows.
Answer stream_export(Call& call, const Export& request, std::shared_ptr<Sink> sink,
                     const std::stop_token& stop = {});

/// Throws what the export would fail with at once, without waiting for a slow statement's first row.
void try_export(Call& call, const Export& request);

}  // namespace sluice::tools
