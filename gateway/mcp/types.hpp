#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json_text.hpp"

// What a service offers and answers, in no revision's wire form. An empty string is left off the wire.
namespace sluice::mcp {

struct ServerInfo {
  std::string name;
  std::string version;
  std::string instructions;
};

/// The defaults are the protocol's: the worst that a tool might do.
struct Annotations {
  bool read_only = false;
  bool destructive = true;
  bool idempotent = false;
  bool open_world = true;
};

struct Tool {
  std::string name;
  std::string title;
  std::string description;
  /// A JSON Schema of type "object", as JSON on one line. It is text so that properties keep their order.
  std::string input_schema;
  Annotations annotations;
};

struct Resource {
  std::string uri;
  std::string name;
  std::string description;
  std::string mime_type;
};

struct ResourcePage {
  std::vector<Resource> resources;
  std::string next_cursor;  ///< Empty on the last page.
};

struct ResourceTemplate {
  std::string uri_template;
  std::string name;
  std::string description;
  std::string mime_type;
};

struct Base64 {
  std::string encoded;
};

struct ResourceContents {
  std::string uri;
  std::string mime_type;
  std::variant<JsonText, Base64> data;
};

/// An image or a sound, as its MIME type says.
struct Media {
  std::string mime_type;
  Base64 data;
};

using Content = std::variant<JsonText, Media, ResourceContents>;

struct ToolResult {
  std::vector<Content> content;  ///< Fill it with push_back: a braced list copies each item.
  bool is_error = false;
};

struct PromptArgument {
  std::string name;
  std::string description;
  bool required = false;
};

struct Prompt {
  std::string name;
  std::string title;
  std::string description;
  std::vector<PromptArgument> arguments;
};

using TextArguments = std::map<std::string, std::string>;

struct PromptResult {
  std::string description;
  std::vector<Content> messages;  ///< Each is spoken by the user.
};

struct CompletionQuery {
  enum class Of { prompt, resource_template };

  Of of = Of::prompt;
  std::string name;      ///< The prompt's name, or the URI template.
  std::string argument;  ///< The argument being typed.
  std::string typed;     ///< Its value so far.
  TextArguments others;  ///< The arguments already chosen.
};

struct Completion {
  std::vector<std::string> values;  ///< The client gets the first 100, and is told how many there are.
};

/// A request that could not be carried out. What an agent can mend is a ToolResult with `is_error` instead.
struct Failure {
  enum class Kind {
    invalid_params,    ///< An unknown tool or prompt, a bad cursor or argument.
    unknown_resource,  ///< The reply also names the URI.
    internal,
  };

  Kind kind = Kind::internal;
  std::string message;

  static Failure unknown_tool(const std::string& name) {
    return {Kind::invalid_params, "Unknown tool: " + name};
  }
  static Failure unknown_resource() { return {Kind::unknown_resource, "Resource not found"}; }
  static Failure bad_cursor() { return {Kind::invalid_params, "Invalid cursor"}; }
  static Failure internal(std::string message) { return {Kind::internal, std::move(message)}; }
};

/// A form for the client to show to its person.
struct Question {
  std::string key;
  std::string message;
  std::string schema;  ///< A flat JSON Schema of the fields, as JSON on one line.
};

/// Ends a tool call, prompt or resource read for now. Once the person has answered, the service gets the same
/// request again, with Request::answer and Request::state filled in. It holds nothing meanwhile.
struct InputRequired {
  std::vector<Question> questions;
  /// Comes back unchanged, with the same caller and arguments only. The client can read it, and can replay
  /// it.
  std::string state;
};

struct Answer {
  bool accepted = false;  ///< False if the person declined or dismissed the form.
  std::string fields;     ///< A JSON object, not checked against the schema.
  bool declined = false;  ///< The person said no. A form that was dismissed, or not shown, is neither.
};

/// The lists that a client can watch.
enum class List { tools, resources, prompts };

}  // namespace sluice::mcp
