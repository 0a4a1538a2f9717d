// The work is done by java/sluice/Link.java. This carries each call across JNI.
#include <atomic>
#include <cstring>
#include <sluice/url.hpp>
#include <utility>

#include "bridge/connection.hpp"
#include "jvm.hpp"

namespace sluice::jdbc {
namespace {

struct Methods {
  explicit Methods(JNIEnv& jni) : env(jni) {}

  jmethodID method(const char* name, const char* signature) const {
    return env.GetMethodID(link, name, signature);
  }

  JNIEnv& env;
  jclass link = static_cast<jclass>(env.NewGlobalRef(env.FindClass("sluice/Link")));
  jmethodID open = env.GetStaticMethodID(link, "open", "([BII)Lsluice/Link;");
  jmethodID explain = env.GetStaticMethodID(link, "explain", "(Ljava/lang/Throwable;)[B");
  jmethodID another = method("another", "()Lsluice/Link;");
  jmethodID product_name = method("productName", "()[B");
  jmethodID product = method("product", "()[B");
  jmethodID run = method("run", "([B[BIZZ)[B");
  jmethodID next_result = method("nextResult", "()[B");
  jmethodID ask = method("ask", "(I[B)[B");
  jmethodID read = method("read", "()[B");
  jmethodID close = method("close", "()[B");
  jmethodID use = method("use", "(Z)V");
  jmethodID end_transaction = method("endTransaction", "(Z)V");
  jmethodID reset_session = method("resetSession", "()Z");
  jmethodID reconnect = method("reconnect", "()V");
  jmethodID is_alive = method("isAlive", "(Z)Z");
  jmethodID cancel = method("cancel", "()V");
  jmethodID sever = method("sever", "()V");
  jmethodID disconnect = method("disconnect", "()V");
};

const Methods& methods() {
  static const Methods found(java());
  return found;
}

/// A thread that never returns to Java keeps each reference until it deletes it.
void delete_local(jobject reference) {
  java().DeleteLocalRef(reference);
}
using Local = sdk::Owned<_jobject, delete_local>;

Local array_of(std::string_view bytes) {
  const auto size = static_cast<jsize>(bytes.size());
  jbyteArray array = java().NewByteArray(size);
  if (!array) {
    java().ExceptionClear();
    throw sdk::Failure{"Java is out of memory"};
  }
  java().SetByteArrayRegion(array, 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return Local(array);
}

// Cells.java describes how values are packed.

Local packed(std::span<const sluice_value> values) {
  std::string bytes;
  for (const sluice_value& value : values) {
    const auto size = static_cast<std::uint32_t>(value.size);
    bytes += static_cast<char>(value.kind);
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(sdk::view(value));
  }
  return array_of(bytes);
}

void unpack(const Local& cells, const auto& take) {
  auto* array = static_cast<jbyteArray>(cells.get());
  std::string bytes(array ? static_cast<std::size_t>(java().GetArrayLength(array)) : 0, '\0');
  if (array)
    java().GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()),
                              reinterpret_cast<jbyte*>(bytes.data()));
  for (std::size_t at = 0; at < bytes.size();) {
    std::uint32_t size = 0;
    std::memcpy(&size, &bytes[at + 1], sizeof size);
    take(std::string_view(bytes).substr(at + 1 + sizeof size, size), std::int32_t{bytes[at]});
    at += 1 + sizeof size + size;
  }
}

std::vector<std::string> texts_of(const Local& cells) {
  std::vector<std::string> texts;
  unpack(cells, [&](std::string_view text, std::int32_t /*kind*/) { texts.emplace_back(text); });
  return texts;
}

/// Takes the exception that the last call threw, if it did.
std::optional<sdk::Failure> thrown() {
  JNIEnv& env = java();
  if (!env.ExceptionCheck()) return std::nullopt;
  const Local exception(env.ExceptionOccurred());
  env.ExceptionClear();
  const Local explanation(env.CallStaticObjectMethod(methods().link, methods().explain, exception.get()));
  if (env.ExceptionCheck()) {
    env.ExceptionClear();
    return sdk::Failure{"Java is out of memory", SLUICE_ERROR_BROKEN};
  }
  const auto texts = texts_of(explanation);
  return sdk::Failure{.message = texts[0], .sqlstate = texts[1], .vendor_code = std::stoi(texts[2])};
}

class JdbcLink final : public bridge::Link {
 public:
  explicit JdbcLink(const Local& link) : link_(java().NewGlobalRef(link.get())) {}
  ~JdbcLink() override { last_word(methods().disconnect, /*release=*/true); }

  std::string product_name() override { return texts_of(call(methods().product_name)).at(0); }

  bridge::Product product() override {
    const auto texts = texts_of(call(methods().product));
    return {texts[0],
            texts[1],
            texts[2],
            texts[3],
            texts[4],
            texts[5],
            static_cast<std::uint32_t>(std::stoul(texts[6]))};
  }

  void run(const bridge::Command& command) override {
    start();
    const auto most_rows = static_cast<jint>(command.most_rows < INT32_MAX ? command.most_rows : 0);
    open(call(methods().run, array_of(command.sql).get(), packed(command.parameters).get(), most_rows,
              command.names_types, command.only_query));
  }

  void next_result() override { open(call(methods().next_result)); }

  void ask(bridge::CatalogCall what, const std::string& schema, const std::string& table) override {
    start();
    open(call(methods().ask, static_cast<jint>(what),
              packed({{sdk::value(schema), sdk::value(table)}}).get()));
  }

  void read(bridge::Cells& rows) override {
    unpack(call(methods().read), [&](std::string_view text, std::int32_t kind) { rows.add(text, kind); });
  }

  void close() override {
    if (std::exchange(is_open_, false)) warnings_ = texts_of(call(methods().close));
  }

  void use(bridge::Transactions transactions) override {
    tell(methods().use, transactions == bridge::Transactions::read_only);
  }
  void end_transaction(bool commit) override { tell(methods().end_transaction, commit); }

  bool reset_session() override {
    const bool done = java().CallBooleanMethod(link_, methods().reset_session);
    check();
    return done;
  }

  void connect_again() override {
    close();
    tell(methods().reconnect);
  }

  std::unique_ptr<Link> another() const override {
    return std::make_unique<JdbcLink>(call(methods().another));
  }
  bool is_alive() override { return is_alive(/*ask_server=*/true); }
  bool passes_through() const override { return true; }
  void cancel() override { last_word(methods().cancel); }

  void sever() noexcept override {
    severed_ = true;
    last_word(methods().sever);
  }

 private:
  /// Makes a call whose failure nobody could act on.
  void last_word(jmethodID method, bool release = false) const noexcept {
    try {
      java().CallVoidMethod(link_, method);
      java().ExceptionClear();
      if (release) java().DeleteGlobalRef(link_);
    } catch (const sdk::Failure&) {  // The thread could not be attached.
    }
  }

  bool is_alive(bool ask_server) const {
    const bool alive = !severed_ && java().CallBooleanMethod(link_, methods().is_alive, ask_server);
    return !thrown() && alive;
  }

  void check() const {
    std::optional<sdk::Failure> failure = thrown();
    if (!failure && severed_) failure = sdk::Failure{"the connection was cut off"};
    if (!failure) return;
    if (!is_alive(/*ask_server=*/false)) failure->kind = SLUICE_ERROR_BROKEN;
    throw sdk::Failure(*failure);
  }

  Local call(jmethodID method, auto... arguments) const {
    Local result(java().CallObjectMethod(link_, method, arguments...));
    check();
    return result;
  }

  void tell(jmethodID method, auto... arguments) const {
    java().CallVoidMethod(link_, method, arguments...);
    check();
  }

  void start() {
    close();
    warnings_.clear();
    is_open_ = true;
  }

  void open(const Local& description) {
    columns_.clear();
    std::size_t cell = 0;
    unpack(description, [&](std::string_view text, std::int32_t kind) {
      if (cell == 0) {
        std::from_chars(text.begin(), text.end(), rows_changed_);
      } else if (cell % 2 == 1) {
        columns_.push_back({std::string(text), {}, kind});
      } else {
        columns_.back().type = text;
      }
      ++cell;
    });
  }

  jobject link_;
  bool is_open_ = false;
  std::atomic<bool> severed_ = false;
};

/// The files and folders that driver_path lists, each ended by a NUL. A colon may also be part of a name.
std::string jars_of(const sluice_login& login) {
  std::string_view rest = sdk::view(login.driver_path);
  if (std::error_code missing; std::filesystem::exists(rest, missing)) return std::string(rest) + '\0';
  std::string jars;
  while (!rest.empty()) {
    if (const std::string_view part = sdk::take_until(rest, ':'); !part.empty())
      jars += sdk::path_from(login, part) + '\0';
  }
  return jars;
}

std::unique_ptr<bridge::Link> open_link(const sluice_login& login) {
  if (login.driver_path.size == 0)
    throw sdk::Failure{"a jdbc: URL needs driver_path, the jar of the database's JDBC driver"};
  const auto value = [](sluice_text text) { return sdk::value(sdk::view(text)); };
  const auto seconds = [](std::uint32_t milliseconds) {
    return static_cast<jint>((milliseconds + 999) / 1000);
  };
  const Local settings = packed({{value(login.url), value(login.user), value(login.password),
                                  sdk::value(jars_of(login)), value(login.driver_class)}});
  const Local link(java().CallStaticObjectMethod(methods().link, methods().open, settings.get(),
                                                 seconds(login.connect_timeout_ms),
                                                 seconds(login.statement_limit_ms)));
  if (const auto failure = thrown()) throw sdk::Failure(*failure);
  return std::make_unique<JdbcLink>(link);
}

struct Connection : bridge::Connection {
  explicit Connection(const sluice_login& login) : bridge::Connection(login, open_link) {}
  void sever() noexcept { link().sever(); }
};

}  // namespace
}  // namespace sluice::jdbc

const sluice_driver* sluice_driver_entry() {
  static const sluice_driver driver = sluice::sdk::make_driver<sluice::jdbc::Connection>({
      .name = "JDBC",
      .version = "JDBC 4.3",
      .schemes = "jdbc",
      .dialect = "standard",
      .quote = "\"",
  });
  return &driver;
}
