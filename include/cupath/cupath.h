/** @file
 * The whole cupath API. Strings are file system bytes on POSIX and UTF-8 on Windows. */
#ifndef CUPATH_CUPATH_H
#define CUPATH_CUPATH_H

#include <cupath/bundle.h>
#include <cupath/check.h>
#include <cupath/common.h>
#include <cupath/context.h>
#include <cupath/doctor.h>
#include <cupath/explain.h>
#include <cupath/find.h>
#include <cupath/lock.h>
#include <cupath/report.h>
#include <cupath/version.h>
#include <cupath/view.h>

#endif
