depends_on("fftw/3.3")
prepend_path("PATH", "/opt/apps/spectra/2.1/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/spectra/2.1/lib")
