package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"webagent/internal/process/child"
)

var chromeNames = []string{
	"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
	"/opt/google/chrome/chrome", "/snap/bin/chromium",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	"${HOME}/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`${ProgramFiles}\Google\Chrome\Application\chrome.exe`,
	`${ProgramFiles(x86)}\Google\Chrome\Application\chrome.exe`,
	`${LocalAppData}\Google\Chrome\Application\chrome.exe`,
	`${ProgramFiles(x86)}\Microsoft\Edge\Application\msedge.exe`,
}

// chromeEnvironment is what Chrome needs to find its display, fonts, certificates and proxy.
var chromeEnvironment = []string{
	"PATH=", "HOME=", "USER=", "LANG", "LC_", "TZ=", "DISPLAY=", "WAYLAND_DISPLAY=", "XAUTHORITY=", "XDG_",
	"FONTCONFIG_", "LD_LIBRARY_PATH=", "SSL_CERT_", "CHROME_DEVEL_SANDBOX=",
	"HTTP_PROXY=", "HTTPS_PROXY=", "ALL_PROXY=", "NO_PROXY=",
	"SYSTEMROOT=", "SYSTEMDRIVE=", "WINDIR=", "USERPROFILE=", "LOCALAPPDATA=", "APPDATA=", "PROGRAMFILES", "PROGRAMDATA=", "TEMP=", "TMP=",
}

var chromeFlags = []string{
	"--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	// No traffic but the pages' own.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
	"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-domain-reliability",
	"--disable-client-side-phishing-detection", "--disable-breakpad", "--disable-field-trial-config", "--metrics-recording-only",
	// Chrome asks these two services all the same. It refuses port 1, so the requests go nowhere. Pages are not affected.
	"--gaia-url=http://127.0.0.1:1", "--component-updater=url-source=http://127.0.0.1:1",
	"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying," +
		"HttpsUpgrades,BackForwardCache,PaintHolding,Prerender2,SpareRendererForSitePerProcess," +
		// This one builds a frame anew for each page of a site.
		"RenderDocument," +
		// Each context has a window, and these give each window a renderer of its own for an address bar that nobody uses.
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
	// A proxy carries no UDP, so these would go around the allow-list.
	"--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp", "--disable-auto-reload",
	// Pages run at full speed and take input at once, in front or not.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-smooth-scrolling", "--allow-pre-commit-input",
	"--disable-popup-blocking", "--disable-prompt-on-repost", "--deny-permission-prompts", "--disable-search-engine-choice-screen",
	"--password-store=basic", "--use-mock-keychain", "--disable-dev-shm-usage", "--force-color-profile=srgb",
}

var headlessFlags = []string{
	"--headless", "--mute-audio", "--hide-scrollbars", "--disable-gpu",
	// Without a mouse to detect, pages would leave out their hover menus.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

func findChrome(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("there is no browser to run at %q: point --chrome or WEBAGENT_CHROME at Chrome or Chromium", path)
		}
		return filepath.Abs(found) // Chrome may start in another folder.
	}
	for _, name := range chromeNames {
		if found, err := exec.LookPath(os.ExpandEnv(name)); err == nil {
			return found, nil
		}
	}
	return "", errors.New("found no Chrome or Chromium: install one, or name it with --chrome or WEBAGENT_CHROME")
}

func chromeArguments(options Options, profile string, root bool) []string {
	args := append([]string{"--user-data-dir=" + profile}, chromeFlags...)
	if !options.Headed {
		args = append(args, headlessFlags...)
	}
	if root || options.NoSandbox { // Chrome refuses to run as root with its sandbox.
		args = append(args, "--no-sandbox")
	}
	return args
}

// start runs Chrome on a pipe, whose closing makes Chrome exit even if we are killed.
func (b *Browser) start(options Options) (chromedp.Transport, error) {
	path, err := findChrome(options.Path)
	if err != nil {
		return nil, err
	}
	chromeIn, toChrome, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer chromeIn.Close()
	fromChrome, chromeOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, toChrome.Close())
	}
	defer chromeOut.Close()
	transport := chromedp.NewPipeConn(fromChrome, toChrome)
	b.snap = snapName(path)
	var profileFlags []string
	if b.profile != nil {
		profileFlags, err = b.enterProfile()
	} else {
		b.scratch, err = makeWorkFolder(b.snap)
	}
	if err == nil {
		err = setPreferences(b.dataFolder(), preferences)
	}
	if err == nil {
		cmd := exec.Command(path, append(chromeArguments(options, b.dataFolder(), os.Geteuid() == 0), profileFlags...)...)
		temp := b.scratch
		if len(temp) > maxTempPath {
			cmd.Dir, temp = temp, "."
		}
		cmd.Env = append(child.Environment(chromeEnvironment...), "TMPDIR="+temp, "BREAKPAD_DUMP_LOCATION="+b.scratch)
		if err = passPipes(cmd, chromeIn, chromeOut); err == nil {
			b.process, err = child.Start(cmd, b.scratch)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("could not start %s: %w", path, err), transport.Close(), os.RemoveAll(b.scratch))
	}
	return transport, nil
}
