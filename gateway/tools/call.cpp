#include "tools/call.hpp"

#include <fmt/core.h>

#include "base/errands.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "state/store.hpp"

namespace sluice::tools {

source::Asker asker_of(const mcp::Request& request) {
  const Caller& caller = *request.caller();
  const bool by_session = caller.kind == Caller::Kind::anonymous;
  return {request.stop_token(), std::hash<std::string_view>()(by_session ? request.scope() : caller.name)};
}

Call::Call(mcp::Request from, const Caller& caller, std::shared_ptr<const Reach> reach,
           const Services& services, std::shared_ptr<Outlet> outlet, mcp::Reply<mcp::ToolResult> reply)
    : request(std::move(from)),
      entry{.time = state::now(), .caller = caller.name},
      caller_(caller),
      reach_(std::move(reach)),
      services_(services),
      outlet_(std::move(outlet)),
      reply_(std::move(reply)) {}

const Database& Call::database() const {
  const std::string name = arguments.text("dataSource");
  const Database* found = find(databases(), name);
  if (!found && name.empty()) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("Input validation error: Field 'dataSource': required, expected string (one of {})",
                    names_of(databases())));
  }
  if (!found) {
    throw Error(ErrorCode::datasource_not_found,
                fmt::format("There is no source '{}'. Set dataSource to one of: {}.", utf8::prefix(name, 100),
                            names_of(databases())));
  }
  return *found;
}

void Call::concerns(const Database& database) {
  entry.source = database.settings().name;
  if (const source::Driver* driver = database.source().driver())
    entry.syntax = sql::dialect_or_standard(driver->table.dialect).default_syntax();
}

void Call::answer_apart(std::function<Answer(Call&)> work) {
  go_on_apart([work = std::move(work)](Call& call) { call.finish(work(call)); });
}

void Call::go_on_apart(std::function<void(Call&)> work) {
  attempt([&] {
    services_.errands.start(asker().party, [self = shared_from_this(), work = std::move(work)] {
      self->attempt([&] { work(*self); });
    });
  });
}

void Call::finish(source::Outcome<Answer> outcome) {
  mcp::ToolResult result;
  if (auto* answer = std::get_if<Answer>(&outcome)) {
    if (answer->rows) entry.rows = answer->rows;
    result.content.emplace_back(std::move(answer->data));
    if (!answer->notes.empty()) result.content.emplace_back(JsonText::of(join(answer->notes, "\n")));
  } else {
    const Error& error = std::get<Error>(outcome);
    entry.outcome = name_of(error.code());
    entry.error = error.what();
    result.content.emplace_back(JsonText::of(error.text()));
    result.is_error = true;
  }
  end(std::move(result));
}

void Call::ask(mcp::InputRequired questions) {
  entry.outcome = name_of(ErrorCode::approval_required);
  end(std::move(questions));
}

void Call::fail(mcp::Failure failure) {
  entry.outcome = name_of(ErrorCode::invalid_argument);
  entry.error = failure.message;
  end(std::move(failure));
}

void Call::end(mcp::Outcome<mcp::ToolResult> outcome) {
  entry.duration = std::chrono::duration_cast<std::chrono::microseconds>(source::Clock::now() - began_);
  services_.store.trail().record(std::move(entry));
  reply_(std::move(outcome));
}

}  // namespace sluice::tools
