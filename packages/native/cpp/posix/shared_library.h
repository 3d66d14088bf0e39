#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

#include "binding/failure.h"

namespace hawser {

// A vendor's library, loaded at run time so that the addon also loads where it is missing. It is
// never unloaded: such libraries run threads of their own, and some cannot start a second time.
class SharedLibrary {
 public:
  // Loads the first of `paths` that it can. Every failure is thrown with the error code `code`. If
  // none loads, the message is the first path's, since the others are only fallbacks.
  SharedLibrary(const char* code, std::initializer_list<const char*> paths, int scope = RTLD_LOCAL)
      : code_(code) {
    std::string reason;
    for (const char* path : paths) {
      handle_ = dlopen(path, RTLD_NOW | scope);
      if (handle_ != nullptr) return;
      if (reason.empty()) reason = lastError(path);
    }
    throw Failure(code_, reason);
  }

  // Sets `function` to the symbol, or to null if the library lacks it. Says whether it has it.
  template <typename Function>
  bool find(Function& function, const char* name, const char* version = nullptr) const {
    void* address = version == nullptr ? dlsym(handle_, name) : dlvsym(handle_, name, version);
    function = reinterpret_cast<Function>(address);
    return address != nullptr;
  }

  // The same, but throws if the library lacks it.
  template <typename Function>
  void need(Function& function, const char* name, const char* version = nullptr) const {
    if (!find(function, name, version)) throw Failure(code_, lastError(name));
  }

 private:
  static std::string lastError(const char* subject) {
    const char* reason = dlerror();
    return reason != nullptr ? reason : std::string(subject) + " did not load";
  }

  const char* code_;
  void* handle_ = nullptr;
};

}  // namespace hawser
