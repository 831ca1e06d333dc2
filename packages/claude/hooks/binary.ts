// `tare init` writes this file with the whole path of the binary.
export const BINARY = "tare";
