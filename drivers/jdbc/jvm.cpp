#include "jvm.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <mutex>
#include <sluice/url.hpp>
#include <vector>

namespace sluice::jdbc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view classes[] = {
#include "classes.inc"
};

/// The JVM reads more from JAVA_TOOL_OPTIONS.
constexpr const char* jvm_options[] = {
    "-Xrs",                          // SIGINT and SIGTERM are the gateway's,
    "-XX:+DisplayVMOutputToStderr",  // and so is the standard output.
    "-Xlog:disable",
    "-Xlog:all=warning:stderr",
    "-XX:-UsePerfData",  // These two would leave files in /tmp.
    "-XX:+DisableAttachMechanism",
    "-XX:+UseSerialGC",  // Little lives long, so a small heap and no threads of its own do best.
    "-Xms32m",
    "-Duser.timezone=UTC",  // No value depends on the machine's settings.
    "-Duser.language=en",
    "-Djava.awt.headless=true",
};

/// Where Java may be, the likeliest first. A JAVA_HOME that is wrong is not passed over.
std::vector<fs::path> java_homes() {
  if (const char* home = std::getenv("JAVA_HOME"); home && *home) return {home};
  std::vector<fs::path> homes;
  std::error_code missing;
  const char* path = std::getenv("PATH");
  for (std::string_view folders = path ? path : ""; !folders.empty();) {
    const fs::path program = fs::canonical(fs::path(sdk::take_until(folders, ':')) / "java", missing);
    if (!missing) homes.push_back(program.parent_path().parent_path());
  }
  homes.emplace_back("/usr/lib/jvm/default-java");
  for (const char* folder : {"/usr/lib/jvm", "/usr/java", "/opt/java"}) {
    for (const auto& entry : fs::directory_iterator(folder, missing)) homes.push_back(entry.path());
  }
  return homes;
}

auto* find_creator() {
  for (const fs::path& home : java_homes()) {
    const fs::path file = home / "lib/server/libjvm.so";
    if (std::error_code unreadable; !fs::exists(file, unreadable)) continue;
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* creator = library ? dlsym(library, "JNI_CreateJavaVM") : nullptr;
    if (!creator) throw sdk::Failure{std::string("Java cannot be loaded: ") + dlerror()};
    return reinterpret_cast<decltype(&JNI_CreateJavaVM)>(creator);
  }
  throw sdk::Failure{
      "Java is missing, and a jdbc: URL needs version 11 or later. Install it (on Debian, "
      "default-jre-headless), "
      "or set JAVA_HOME to the folder that holds lib/server/libjvm.so"};
}

/// Null if it fails.
JavaVM* create_jvm(decltype(&JNI_CreateJavaVM) create) {
  std::vector<JavaVMOption> options;
  for (const char* option : jvm_options) options.push_back({const_cast<char*>(option), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  JavaVM* jvm = nullptr;
  JNIEnv* env = nullptr;
  // The JVM gives the whole process the environment's locale.
  const std::string locale = std::setlocale(LC_ALL, nullptr);
  if (create(&jvm, reinterpret_cast<void**>(&env), &arguments) != JNI_OK) return nullptr;
  std::setlocale(LC_ALL, locale.c_str());

  jclass loaders = env->FindClass("java/lang/ClassLoader");
  jobject loader = env->CallStaticObjectMethod(
      loaders, env->GetStaticMethodID(loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;"));
  const bool defined = !env->ExceptionCheck() && std::ranges::all_of(classes, [&](std::string_view bytes) {
    return env->DefineClass(nullptr, loader, reinterpret_cast<const jbyte*>(bytes.data()),
                            static_cast<jsize>(bytes.size()));
  });
  env->ExceptionClear();
  jvm->DetachCurrentThread();
  return defined ? jvm : nullptr;
}

/// Java is looked for until it is found, but a process can try to start it only once. That is done on a new
/// thread, since the stack of a process's first does not suit the JVM.
JavaVM& started_jvm() {
  static auto* const creator = find_creator();
  static JavaVM* const jvm = std::async(std::launch::async, create_jvm, creator).get();
  if (!jvm)
    throw sdk::Failure{
        "Java did not start. It must be version 11 or later, and JAVA_TOOL_OPTIONS must be valid"};
  return *jvm;
}

class Attachment {
 public:
  Attachment() {
    if (jvm_.AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env_), nullptr) != JNI_OK)
      throw sdk::Failure{"Java has no room for another thread", SLUICE_ERROR_BROKEN};
  }
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment() { jvm_.DetachCurrentThread(); }

  JNIEnv& env() const { return *env_; }

 private:
  JavaVM& jvm_ = started_jvm();
  JNIEnv* env_ = nullptr;
};

}  // namespace

JNIEnv& java() {
  thread_local const Attachment attachment;
  return attachment.env();
}

}  // namespace sluice::jdbc
