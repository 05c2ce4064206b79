from . import regions, screen, window

regions.main()
window.main()
screen.main()
