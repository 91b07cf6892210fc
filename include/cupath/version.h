/** @file
 * The release of cupath. The build, the packages and the docs all read it here. */
#ifndef CUPATH_VERSION_H
#define CUPATH_VERSION_H

/** The release that these headers belong to. */
#define CUPATH_VERSION "0.3.0"

#endif
