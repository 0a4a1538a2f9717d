#pragma once

#include <jni.h>

namespace sluice::jdbc {

/// This thread's way into the JVM, which the first call starts. A thread stays attached until it ends.
/// Throws sdk::Failure if there is no Java.
JNIEnv& java();

}  // namespace sluice::jdbc
