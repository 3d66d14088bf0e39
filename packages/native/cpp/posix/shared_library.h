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
  // none loads, the message is that of the first one that is there, or else the first path's.
  SharedLibrary(const char* code, std::initializer_list<const char*> paths, int scope = RTLD_LOCAL)
      : code_(code) {
    std::string missing;
    std::string broken;
    for (const char* path : paths) {
      handle_ = dlopen(path, RTLD_NOW | scope);
      if (handle_ != nullptr) return;
      const std::string reason = lastError(path);
      // Where a dependency is missing, the reason starts with its name instead.
      const std::string absent = std::string(path) + ": cannot open shared object file: No such";
      std::string& first = reason.rfind(absent, 0) == 0 ? missing : broken;
      if (first.empty()) first = reason;
    }
    throw Failure(code_, broken.empty() ? missing : broken);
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
