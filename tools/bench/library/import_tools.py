"""Starts programs that do nothing but import what typical tools need."""

import subprocess
import sys

TOOLS = [
    "argparse, configparser, csv, dataclasses, datetime, json, logging, pathlib, shutil, subprocess, tempfile, typing",
    "asyncio, concurrent.futures, email.message, http.client, http.server, socket, urllib.request, uuid",
    "ast, difflib, doctest, inspect, pdb, pprint, textwrap, traceback, unittest, unittest.mock",
    "decimal, fractions, gzip, hashlib, pickle, random, statistics, tarfile, xml.etree.ElementTree, zipfile",
]


def main() -> None:
    for _ in range(3):
        for modules in TOOLS:
            subprocess.run([sys.executable, "-c", f"import {modules}"], check=True)
    print(len(TOOLS), "tools started")


if __name__ == "__main__":
    main()
