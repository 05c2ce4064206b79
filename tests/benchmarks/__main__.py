from . import regions, window

regions.main()
window.main()
