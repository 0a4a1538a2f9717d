#include "mybatis/render_request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "mybatis/annotations.hpp"
#include "mybatis/names.hpp"
#include "mybatis/render.hpp"
#include "mybatis/render_command.hpp"
#include "mybatis/samples.hpp"

namespace sluice::mybatis {
namespace {

/// Where line `number` ends. Throws Error if there is no such line.
std::size_t end_of_line(std::string_view text, std::size_t number, std::string_view origin) {
  const auto count =
      static_cast<std::size_t>(std::ranges::count(text, '\n')) + (text.ends_with('\n') ? 0 : 1);
  if (number == 0 || number > count) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("Line {} is out of range: {} has {} lines.", number, origin, count));
  }
  std::size_t end = std::string_view::npos;
  for (std::size_t line = 0; line < number; ++line) end = std::min(text.find('\n', end + 1), text.size());
  return end;
}

/// The value of the last `id` attribute in `text`.
std::string last_id_in(std::string_view text) {
  for (std::size_t at = text.rfind("id"); at != std::string_view::npos && at > 0;
       at = text.rfind("id", at - 1)) {
    if (!is_blank(text[at - 1])) continue;
    std::string_view rest = trim(text.substr(at + 2, 300));
    if (!rest.starts_with('=')) continue;
    rest = trim(rest.substr(1));
    if (rest.starts_with('"') || rest.starts_with('\''))
      return std::string(rest.substr(1, rest.find(rest[0], 1) - 1));
  }
  return {};
}

Produced render_other_format(Project& project, const std::string& path, const RenderRequest& request,
                             const std::stop_token& stop) {
  const Workspace& workspace = project.workspace();
  const config::WorkspaceSettings& settings = workspace.settings();
  // Hidden files, such as .env, are no templates, and a command might print what it is given.
  if (settings.render_command.empty() || ('/' + path).find("/.") != std::string::npos) {
    throw Error(ErrorCode::source_not_found,
                path +
                    " is neither a MyBatis mapper nor Java source. Templates in other formats need a "
                    "render_command under [workspace].");
  }
  const std::string text = decode_file(workspace.read(path), path);
  const std::size_t end = request.line ? end_of_line(text, *request.line, path) : 0;
  const std::string id =
      request.statement_id.empty() ? last_id_in(std::string_view(text).substr(0, end)) : request.statement_id;
  if (id.starts_with('-'))
    throw Error(ErrorCode::invalid_argument, "A statement's id must not start with '-'.");
  std::string parameters = request.parameters.empty() ? "{}" : request.parameters;
  if (parameters.starts_with('-')) parameters.insert(0, " ");
  project.notes.add("Rendered by the workspace's render_command" +
                    (id.empty() ? "." : ", as '" + excerpt(id) + "'."));
  return {run_render_command(settings, {settings.root / path, id, parameters}, stop), id, path,
          request.line.value_or(0)};
}

std::string list_of(const std::vector<Definition>& statements) {
  std::vector<std::string> names;
  names.reserve(statements.size());
  for (const Definition& one : statements)
    names.push_back(fmt::format("{} (line {})", one.id(), one.element->line));
  return excerpt(join(names), 1000);
}

bool includes(const Element& element, const Definition& fragment) {
  const std::string& reference = element["refid"];
  return (element.name == "include" &&
          (reference == fragment.id() || reference == fragment.qualified_id())) ||
         std::ranges::any_of(element.children,
                             [&](const Element& child) { return includes(child, fragment); });
}

std::vector<Definition> statements_at(Project& project, const Mapper& mapper, std::size_t line) {
  std::vector<Definition> found = mapper.statements();
  std::erase_if(found, [&](const Definition& statement) { return !statement.element->covers(line); });
  if (!found.empty()) return found;
  for (const Element& element : mapper.elements) {
    if (element.name != "sql" || !element.covers(line)) continue;
    const Definition fragment{&mapper, &element};
    found = mapper.statements();
    std::erase_if(found,
                  [&](const Definition& statement) { return !includes(*statement.element, fragment); });
    project.notes.add(fmt::format("Line {} is in the fragment '{}', so this is {}.", line,
                                  excerpt(fragment.id()),
                                  found.empty() ? "not a whole statement" : "a statement that includes it"));
    return found.empty() ? std::vector{fragment} : found;
  }
  if (!is_java(mapper.path)) return {};
  for (const JavaClass& owner : project.java(mapper.path).classes) {
    for (const JavaMethod& method : owner.methods) {
      if (line < method.first_line || line > method.last_line || method.has_body) continue;
      if (has_provider(method)) {
        throw Error(ErrorCode::source_not_found, method.name +
                                                     " takes its SQL from a provider class, which only Java "
                                                     "can run. Give its log to render_logs.");
      }
      found = project.definitions("", owner.qualified_name + '.' + method.name, mapper);
      if (!found.empty()) return {project.database_ids().pick(found)};
    }
  }
  return {};
}

Definition statement_named(Project& project, const Mapper& mapper, const std::string& id) {
  std::vector<Definition> found = mapper.statements();
  std::erase_if(found, [&](const Definition& one) {
    return one.id() != id && !('.' + one.qualified_id()).ends_with('.' + id);
  });
  if (found.empty() && (mapper.elements.empty() || is_java(mapper.path)))
    found = project.definitions("", id, mapper);
  if (const std::size_t dot = id.rfind('.');
      found.empty() && mapper.elements.empty() && dot != std::string::npos) {
    if (const JavaClass* declared = project.interface_of({.name_space = id.substr(0, dot)}, Need::vital))
      found = project.definitions("", id, *project.mapper(declared->file->path));
  }
  if (found.empty()) {
    throw Error(
        ErrorCode::source_not_found,
        fmt::format("There is no statement '{}'. {}", excerpt(id),
                    mapper.statements().empty() ? "Give its full id with the namespace, or its filePath."
                                                : "There are: " + list_of(mapper.statements()) + '.'));
  }
  const Definition picked = project.database_ids().pick(found);
  if (found.size() > 1) {
    project.notes.add(
        fmt::format("{} statements have this id; the first that suits the database is at line {}.",
                    found.size(), picked.element->line));
  }
  return picked;
}

Definition find_statement(Project& project, const Mapper& mapper, const RenderRequest& request) {
  if (!request.statement_id.empty()) return statement_named(project, mapper, request.statement_id);
  const std::vector<Definition> all = mapper.statements();
  std::vector<Definition> found = request.line ? statements_at(project, mapper, *request.line) : all;
  if (all.empty() && mapper.path.empty() && !mapper.elements.empty() && mapper.elements[0].name == "sql")
    return {&mapper, mapper.elements.data()};
  if (found.empty()) {
    throw Error(ErrorCode::source_not_found,
                fmt::format("There is no statement {}in {}.{}",
                            request.line ? fmt::format("at line {} ", *request.line) : "",
                            mapper.path.empty() ? "xmlSnippet" : mapper.path,
                            all.empty() ? "" : " It has: " + list_of(all) + '.'));
  }
  if (found.size() == 1) return found.front();
  project.notes.add(
      fmt::format("There are {} candidates, and the first is rendered. Give statementId for another: {}.",
                  found.size(), list_of(found)));
  std::erase_if(found, [id = found.front().id()](const Definition& other) { return other.id() != id; });
  return project.database_ids().pick(found);
}

/// A method's only parameter is the root of every path, though a caller is likely to give it under a name.
Value unwrapped(const Value& parameters, Project& project, const Signature& signature) {
  if (parameters.keys().size() != 1) return parameters;
  const Value& only = parameters.items()[0];
  const std::string& key = parameters.keys()[0];
  const bool is_its_name = signature.method != nullptr && signature.method->parameters.size() == 1 &&
                           signature.root.known() && signature.method->parameters[0].name == key &&
                           !signature.root.is_map() && only.is(Value::Kind::map) &&
                           !properties_of(project, signature.root)[key].known();
  return is_its_name || type_named(signature.root.type.name) != ValueType::unknown ? only : parameters;
}

/// A method's parameters may be given in order, or under any of their names: the statement's `param1` is the
/// caller's `id`.
Value under_names_in_use(const Value& parameters, const Inputs& inputs) {
  const auto& aliases = inputs.signature.aliases;
  const auto given = parameters.items();
  const bool in_order =
      parameters.is(Value::Kind::list) && aliases.size() > 1 && given.size() == aliases.size();
  if (!in_order && !parameters.is(Value::Kind::map)) return parameters;
  std::vector<std::string> keys;
  std::vector<Value> values;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string& key = in_order ? aliases[i].front() : parameters.keys()[i];
    const auto names =
        std::ranges::find_if(aliases, [&](const auto& all) { return std::ranges::count(all, key) > 0; });
    const std::size_t before = keys.size();
    for (const Input* used : inputs.all.front().members) {
      if (names != aliases.end() && std::ranges::count(*names, used->name) > 0 &&
          (used->name == key || parameters.find(used->name) == nullptr) &&
          std::ranges::count(keys, used->name) == 0)
        keys.push_back(used->name);
    }
    if (keys.size() == before) keys.push_back(key);
    values.resize(keys.size(), given[i]);
  }
  return Value::map(std::move(keys), std::move(values));
}

Produced render_statement(Project& project, const Definition& statement, const std::optional<Value>& given,
                          std::size_t line) {
  Script script = compile(project, statement);
  std::string name = statement.qualified_id();
  const bool in_key = std::ranges::any_of(statement.element->children, [&](const Element& child) {
    return child.name == "selectKey" && child.covers(line) && child.line > statement.element->line;
  });
  if (in_key && script.key) {
    script.body = std::move(script.key->body);
    script.key.reset();
    name += "!selectKey";
  }
  if (const std::string& id = (*statement.element)["databaseId"];
      !id.empty() && !project.database_ids().has(id)) {
    project.notes.add("It is written for the databaseId '" + excerpt(id) + "', not for " +
                      project.database_ids().usual() + '.');
  }

  Value parameters;
  if (given) {
    const Signature signature = signature_of(project, statement);
    parameters = signature.aliases.empty() ? unwrapped(*given, project, signature)
                                           : under_names_in_use(*given, Inputs(project, script));
  } else {
    const Inputs inputs(project, script);
    const Samples samples(project, script, inputs);
    parameters = samples.parameters(samples.usual());
    if (!parameters.items().empty()) {
      project.notes.add("No paramsJson was given, so these sample values are guessed: " +
                        excerpt(parameters.json(), 2000));
    }
  }
  Budget budget;
  Rendering rendering = render(script, parameters, project.syntax(), budget);
  if (rendering.sql.empty())
    throw Error(ErrorCode::source_not_found,
                name +
                    (given ? " gives no SQL with these parameters. " : " gives no SQL without paramsJson. ") +
                    rendering.notes.text());
  project.notes.add(rendering.notes);
  if (given && !rendering.unread.empty())
    project.notes.add("In paramsJson, but not used: " + rendering.unread + '.');
  return {std::move(rendering.sql), std::move(name), statement.mapper->path, statement.element->line};
}

}  // namespace

Produced render_request(Project& project, const RenderRequest& request, const std::stop_token& stop) {
  if (request.path.empty() && request.snippet.empty() &&
      request.statement_id.find('.') == std::string::npos) {
    throw Error(ErrorCode::invalid_argument, "Give filePath and line, or xmlSnippet.");
  }
  if (!request.path.empty() && !request.snippet.empty())
    throw Error(ErrorCode::invalid_argument, "Give filePath or xmlSnippet, not both.");
  const auto given =
      request.parameters.empty() ? std::nullopt : std::optional(parse_parameters(request.parameters));

  const Mapper nowhere;
  const Mapper* mapper = &nowhere;
  if (!request.snippet.empty()) {
    if (request.line) end_of_line(request.snippet, *request.line, "xmlSnippet");
    mapper = &project.snippet(request.snippet);
  } else if (!request.path.empty()) {
    const std::string path = project.workspace().locate(request.path);
    mapper = project.mapper(path);
    if (mapper == nullptr) return render_other_format(project, path, request, stop);
    if (request.line) end_of_line(decode_file(project.workspace().read(path), path), *request.line, path);
  }
  const Definition statement = find_statement(project, *mapper, request);
  return render_statement(
      project, statement, given,
      statement.mapper == mapper && request.statement_id.empty() ? request.line.value_or(0) : 0);
}

}  // namespace sluice::mybatis
