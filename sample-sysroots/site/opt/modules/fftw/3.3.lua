prepend_path("PATH", "/opt/apps/fftw/3.3/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/fftw/3.3/lib")
