// Everything that a module plugin usually needs.
#pragma once

#include "pycore/attributes.h"
#include "pycore/bind.h"
#include "pycore/call.h"
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/plugin.h"
#include "pycore/set.h"
