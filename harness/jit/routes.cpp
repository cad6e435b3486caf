#include "harness/jit/routes.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/jit/refusals.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/ptx/link.hpp"

namespace kerndiff {
namespace {

/// NVRTC or nvcc makes a cubin of such a case by itself.
bool is_one_cuda_source(const Case& test_case) {
  return test_case.source().language == Language::cuda && test_case.program.has_one_source();
}

/// Whether the case is about something before the link: a relocatable compile that is never run, or
/// the driver's own refusal.
bool may_stay_unresolved(const Case& test_case) {
  static const RE2 relocatable("-dc|--device-c|(-rdc|--relocatable-device-code)[= ]true");
  if (test_case.expect) {
    return test_case.expect->error_class == ErrorClass::load;
  }
  return !test_case.launches() && test_case.program.has_one_source() &&
         std::ranges::any_of(test_case.program.options, [](const std::string& option) {
           return RE2::FullMatch(option, relocatable);
         });
}

class RouteCompile {
 public:
  RouteCompile(const Order& order, const std::vector<std::string>& name_expressions,
               JitCalls& steps)
      : order_(order), case_(order.test_case), name_expressions_(name_expressions), steps_(steps) {}

  Compilation follow() && {
    switch (order_.target.route) {
      case Route::ptx:
        to_ptx();
        break;
      case Route::cubin:
        to_cubin();
        break;
      case Route::lto:
        through_lto();
        break;
    }
    if (case_.program.uses_nvcc()) {
      code_.instantiations = instantiations_in(code_.ptx, name_expressions_);
    }
    return steps_.finish(std::move(code_));
  }

 private:
  void to_ptx() {
    std::vector<Module> modules = compile_all(Form::ptx);
    if (modules.size() == 1) {
      code_.ptx = std::move(modules[0].bytes);
    } else if (!steps_.failed()) {
      std::vector<NamedPtx> texts;
      std::ranges::transform(modules, std::back_inserter(texts), [](const Module& module) {
        return NamedPtx{module.name, module.bytes};
      });
      JoinedPtx joined = join_ptx(texts);
      code_.ptx = std::move(joined.ptx);
      if (!joined.problem.empty()) {
        steps_.refuse_link(joined.problem);
      }
    }
    check_resolved();
  }

  void to_cubin() {
    if (is_one_cuda_source(case_)) {
      JitReply reply = compile_cuda(case_.program.sources[0], Form::cubin, true);
      code_.ptx = std::move(reply.ptx);
      code_.cubin = std::move(reply.output);
      return;
    }
    const std::vector<Module> modules = compile_all(Form::ptx);
    keep_for_signatures(modules);
    code_.cubin = link(modules, Form::cubin);
  }

  void through_lto() {
    const std::vector<Module> modules = compile_all(Form::lto_ir);
    if (uses(case_, Language::ptx)) {
      // nvJitLink gives PTX only if all its inputs are IR.
      code_.cubin = link(modules, Form::cubin);
      keep_for_signatures(compile_all(Form::ptx));
      return;
    }
    code_.ptx = link(modules, Form::ptx);
    check_resolved();
    code_.gpu_cubin = link(modules, Form::cubin);
  }

  JitReply compile_cuda(const Source& source, Form output, bool is_first) {
    if (case_.program.uses_nvcc()) {
      return steps_.run(order_, source, output, is_first ? name_expressions_ : Options{});
    }
    const Options options = nvrtc_options(order_, source, output);
    JitReply reply =
        steps_.run({.inputs = {{order_.short_name(source.path), Form::source, source.text}},
                    .compiles = is_first ? with_history(case_, options) : std::vector(1, options),
                    .output = output,
                    .name_expressions = is_first ? name_expressions_ : Options{},
                    .folder = order_.folder()});
    if (is_first) {
      code_.instantiations = reply.lowered_names;
    }
    return reply;
  }

  /// All the IR is one program, as it is for Numba.
  Module compile_ir(std::vector<Module> inputs, Form output) {
    const Options options = nvvm_options(order_, output);
    const bool is_first = case_.source().language == Language::nvvm_ir;
    std::string name = inputs[0].name;
    JitReply reply = steps_.run(
        {.library = Library::nvvm,
         .inputs = std::move(inputs),
         .compiles = is_first ? with_history(case_, options) : std::vector(1, options),
         .output = output,
         .libdevice = case_.program.withholds_libdevice ? Path() : order_.toolkit.libdevice,
         .folder = order_.folder()});
    return {std::move(name), output, std::move(reply.output)};
  }

  /// PTX stays as it is.
  std::vector<Module> compile_all(Form output) {
    std::vector<Module> modules;
    std::vector<Module> ir;
    const std::vector<Source> sources = case_.program.sources;
    for (const Source& source : sources) {
      const std::string name = order_.short_name(source.path);
      if (source.language == Language::cuda) {
        const bool is_first = &source == sources.data();
        modules.push_back({name, output, compile_cuda(source, output, is_first).output});
      } else if (source.language == Language::ptx) {
        modules.push_back({name, Form::ptx, source.text});
      } else {
        ir.push_back({name, Form::source, source.text});
      }
    }
    if (!ir.empty()) {
      modules.push_back(compile_ir(std::move(ir), output));
    }
    return modules;
  }

  std::string link(const std::vector<Module>& modules, Form output) {
    return steps_
        .run({.library = Library::nvjitlink,
              .inputs = modules,
              .compiles = {link_options(order_, output)},
              .output = output,
              .folder = order_.folder()})
        .output;
  }

  void keep_for_signatures(const std::vector<Module>& modules) {
    for (const Module& module : modules) {
      code_.ptx += module.bytes + (&module == &modules.back() ? "" : "\n");
    }
  }

  /// The libraries that stop at PTX leave such a function to the driver, without a word.
  void check_resolved() {
    const std::vector<std::string> names = unresolved_functions(code_.ptx);
    if (!names.empty() && !may_stay_unresolved(case_)) {
      steps_.refuse_link(describe_unresolved(order_, names[0]));
    }
  }

  const Order& order_;
  const Case& case_;
  const std::vector<std::string>& name_expressions_;
  JitCalls& steps_;
  Compilation code_;
};

}  // namespace

std::vector<Component> components_for(const Case& test_case, Route route) {
  std::vector<Component> components;
  if (uses(test_case, Language::nvvm_ir)) {
    components.push_back(Component::nvvm);
  }
  if (route == Route::lto || (route == Route::cubin && !is_one_cuda_source(test_case))) {
    components.push_back(Component::nvjitlink);
  }
  return components;
}

Compilation follow_route(const Order& order, const std::vector<std::string>& name_expressions,
                         JitCalls& steps) {
  return RouteCompile(order, name_expressions, steps).follow();
}

}  // namespace kerndiff
