#include "mcp/results.hpp"

#include <algorithm>
#include <utility>

namespace sluice::mcp {
namespace {

constexpr std::size_t max_completions = 100;

/// What a service offers can change at any moment, and can differ between callers.
void write_cache_hints(JsonWriter& out, Revision revision) {
  if (revision >= Revision::v2026_07_28) out.json("ttlMs", "0").text("cacheScope", "private");
}

template <typename Listed>
void write_names(JsonWriter& out, const Listed& listed, Revision revision) {
  out.text("name", listed.name);
  if (revision >= Revision::v2025_06_18) out.text_if_any("title", listed.title);
  out.text_if_any("description", listed.description);
}

template <typename Listed>
void write_resource_details(JsonWriter& out, const Listed& listed) {
  out.text("name", listed.name).text_if_any("description", listed.description);
  out.text_if_any("mimeType", listed.mime_type);
}

void write_annotations(JsonWriter& out, const Tool& tool, Revision revision) {
  out.object("annotations");
  if (revision < Revision::v2025_06_18) out.text_if_any("title", tool.title);
  out.flag("readOnlyHint", tool.annotations.read_only).flag("destructiveHint", tool.annotations.destructive);
  out.flag("idempotentHint", tool.annotations.idempotent).flag("openWorldHint", tool.annotations.open_world);
  out.end();
}

void write_contents(JsonWriter& out, std::string_view key, ResourceContents contents) {
  out.object(key).text("uri", contents.uri).text_if_any("mimeType", contents.mime_type);
  if (auto* text = std::get_if<JsonText>(&contents.data)) {
    out.text("text", std::move(*text));
  } else {
    out.text("blob", std::get<Base64>(contents.data).encoded);
  }
  out.end();
}

void write_media(JsonWriter& out, const Media& media, Revision revision) {
  const bool sound = media.mime_type.starts_with("audio/");
  if (sound && revision < Revision::v2025_03_26) {
    out.text("type", "text").text("text", "[A sound was left out: this revision of MCP cannot carry one.]");
  } else {
    out.text("type", sound ? "audio" : "image").text("mimeType", media.mime_type);
    out.text("data", media.data.encoded);
  }
}

void write_content(JsonWriter& out, std::string_view key, Content content, Revision revision) {
  out.object(key);
  if (auto* text = std::get_if<JsonText>(&content)) {
    out.json("type", R"("text")").text("text", std::move(*text));
  } else if (const auto* media = std::get_if<Media>(&content)) {
    write_media(out, *media, revision);
  } else {
    write_contents(out.text("type", "resource"), "resource", std::get<ResourceContents>(std::move(content)));
  }
  out.end();
}

}  // namespace

void write_result(JsonWriter& out, const std::vector<Tool>& tools, Revision revision) {
  out.array("tools");
  for (const Tool& tool : tools) {
    write_names(out.object(), tool, revision);
    out.json("inputSchema", tool.input_schema);
    if (revision >= Revision::v2025_03_26) write_annotations(out, tool, revision);
    out.end();
  }
  write_cache_hints(out.end(), revision);
}

void write_result(JsonWriter& out, const std::vector<Prompt>& prompts, Revision revision) {
  out.array("prompts");
  for (const Prompt& prompt : prompts) {
    write_names(out.object(), prompt, revision);
    out.array("arguments");
    for (const PromptArgument& argument : prompt.arguments) {
      out.object().text("name", argument.name).text_if_any("description", argument.description);
      out.flag("required", argument.required).end();
    }
    out.end().end();
  }
  write_cache_hints(out.end(), revision);
}

void write_result(JsonWriter& out, const std::vector<ResourceTemplate>& templates, Revision revision) {
  out.array("resourceTemplates");
  for (const ResourceTemplate& pattern : templates) {
    write_resource_details(out.object().text("uriTemplate", pattern.uri_template), pattern);
    out.end();
  }
  write_cache_hints(out.end(), revision);
}

void write_result(JsonWriter& out, const ResourcePage& page, Revision revision) {
  out.array("resources");
  for (const Resource& resource : page.resources) {
    write_resource_details(out.object().text("uri", resource.uri), resource);
    out.end();
  }
  write_cache_hints(out.end().text_if_any("nextCursor", page.next_cursor), revision);
}

void write_result(JsonWriter& out, const Completion& completion, Revision) {
  const std::size_t total = completion.values.size();
  out.object("completion").array("values");
  for (std::size_t i = 0; i < std::min(total, max_completions); ++i) out.text({}, completion.values[i]);
  out.end().json("total", std::to_string(total)).flag("hasMore", total > max_completions).end();
}

void write_result(JsonWriter& out, ResourceContents contents, Revision revision) {
  write_contents(out.array("contents"), {}, std::move(contents));
  write_cache_hints(out.end(), revision);
}

void write_result(JsonWriter& out, ToolResult result, Revision revision) {
  out.array("content");
  for (Content& content : result.content) write_content(out, {}, std::move(content), revision);
  out.end();
  if (result.is_error) out.flag("isError", true);
}

void write_result(JsonWriter& out, PromptResult result, Revision revision) {
  out.text_if_any("description", result.description).array("messages");
  for (Content& content : result.messages) {
    write_content(out.object().text("role", "user"), "content", std::move(content), revision);
    out.end();
  }
  out.end();
}

void write_result(JsonWriter& out, const ServerInfo& info, Revision revision) {
  out.object("capabilities");
  for (const char* list : {"tools", "resources", "prompts"}) out.object(list).flag("listChanged", true).end();
  if (revision >= Revision::v2025_03_26) out.object("completions").end();
  write_cache_hints(out.end().text_if_any("instructions", info.instructions), revision);
}

}  // namespace sluice::mcp
