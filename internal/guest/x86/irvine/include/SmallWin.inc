; The part of Windows that console programs use. The prototypes are added from the table of routines.

.686P
.model flat,stdcall

exit   EQU <INVOKE ExitProcess,0>
HANDLE EQU <DWORD>

NULL  = 0
FALSE = 0
TRUE  = 1
TAB   = 9

; The console.
STD_INPUT_HANDLE          = -10
STD_OUTPUT_HANDLE         = -11
STD_ERROR_HANDLE          = -12
ENABLE_PROCESSED_INPUT    = 1h
ENABLE_LINE_INPUT         = 2h
ENABLE_ECHO_INPUT         = 4h
ENABLE_WINDOW_INPUT       = 8h
ENABLE_MOUSE_INPUT        = 10h
ENABLE_PROCESSED_OUTPUT   = 1h
ENABLE_WRAP_AT_EOL_OUTPUT = 2h
KEY_EVENT                 = 1h
MOUSE_EVENT               = 2h
WINDOW_BUFFER_SIZE_EVENT  = 4h
MENU_EVENT                = 8h
FOCUS_EVENT               = 10h

; The keyboard.
RIGHT_ALT_PRESSED  = 1h
LEFT_ALT_PRESSED   = 2h
RIGHT_CTRL_PRESSED = 4h
LEFT_CTRL_PRESSED  = 8h
SHIFT_PRESSED      = 10h
NUMLOCK_ON         = 20h
SCROLLLOCK_ON      = 40h
CAPSLOCK_ON        = 80h
ENHANCED_KEY       = 100h
ALT_MASK           = 3
CTRL_MASK          = 0Ch
SHIFT_MASK         = 10h
KEY_MASKS          = 1Fh
KBDOWN_FLAG        = 1
VK_LSHIFT          = 0A0h
VK_RSHIFT          = 0A1h
VK_LCONTROL        = 0A2h
VK_RCONTROL        = 0A3h
VK_LMENU           = 0A4h
VK_RMENU           = 0A5h
VK_NUMLOCK         = 90h
VK_SCROLL          = 91h

; Files.
INVALID_HANDLE_VALUE               = -1
GENERIC_ALL                        = 10000000h
GENERIC_EXECUTE                    = 20000000h
GENERIC_WRITE                      = 40000000h
GENERIC_READ                       = 80000000h
FILE_READ_DATA                     = 1h
FILE_WRITE_DATA                    = 2h
FILE_APPEND_DATA                   = 4h
FILE_DELETE_CHILD                  = 40h
DO_NOT_SHARE                       = 0
FILE_SHARE_READ                    = 1h
FILE_SHARE_WRITE                   = 2h
FILE_SHARE_DELETE                  = 4h
CREATE_NEW                         = 1
CREATE_ALWAYS                      = 2
OPEN_EXISTING                      = 3
OPEN_ALWAYS                        = 4
TRUNCATE_EXISTING                  = 5
FILE_BEGIN                         = 0
FILE_CURRENT                       = 1
FILE_END                           = 2
FILE_ATTRIBUTE_READONLY            = 1h
FILE_ATTRIBUTE_HIDDEN              = 2h
FILE_ATTRIBUTE_SYSTEM              = 4h
FILE_ATTRIBUTE_DIRECTORY           = 10h
FILE_ATTRIBUTE_ARCHIVE             = 20h
FILE_ATTRIBUTE_DEVICE              = 40h
FILE_ATTRIBUTE_NORMAL              = 80h
FILE_ATTRIBUTE_TEMPORARY           = 100h
FILE_ATTRIBUTE_SPARSE_FILE         = 200h
FILE_ATTRIBUTE_REPARSE_POINT       = 400h
FILE_ATTRIBUTE_COMPRESSED          = 800h
FILE_ATTRIBUTE_OFFLINE             = 1000h
FILE_ATTRIBUTE_NOT_CONTENT_INDEXED = 2000h
FILE_ATTRIBUTE_ENCRYPTED           = 4000h

; Heaps and error messages.
HEAP_NO_SERIALIZE              = 1h
HEAP_GROWABLE                  = 2h
HEAP_GENERATE_EXCEPTIONS       = 4h
HEAP_ZERO_MEMORY               = 8h
HEAP_REALLOC_IN_PLACE_ONLY     = 10h
FORMAT_MESSAGE_ALLOCATE_BUFFER = 100h
FORMAT_MESSAGE_FROM_SYSTEM     = 1000h

; Message boxes, and their answers.
MB_OK                = 0
MB_OKCANCEL          = 1
MB_ABORTRETRYIGNORE  = 2
MB_YESNOCANCEL       = 3
MB_YESNO             = 4
MB_RETRYCANCEL       = 5
MB_CANCELTRYCONTINUE = 6
MB_ICONHAND          = 10h
MB_ICONERROR         = 10h
MB_ICONSTOP          = 10h
MB_ICONQUESTION      = 20h
MB_ICONEXCLAMATION   = 30h
MB_ICONWARNING       = 30h
MB_ICONASTERISK      = 40h
MB_ICONINFORMATION   = 40h
MB_USERICON          = 80h
MB_DEFBUTTON1        = 0
MB_DEFBUTTON2        = 256
MB_DEFBUTTON3        = 512
MB_DEFBUTTON4        = 768
MB_APPLMODAL         = 0
MB_SYSTEMMODAL       = 1000h
MB_TASKMODAL         = 2000h
MB_HELP              = 4000h
IDOK                 = 1
IDCANCEL             = 2
IDABORT              = 3
IDRETRY              = 4
IDIGNORE             = 5
IDYES                = 6
IDNO                 = 7
IDCLOSE              = 8
IDHELP               = 9
IDTRYAGAIN           = 10
IDCONTINUE           = 11
IDTIMEOUT            = 32000

COORD STRUCT
    X WORD ?
    Y WORD ?
COORD ENDS

SMALL_RECT STRUCT
    Left WORD ?
    Top WORD ?
    Right WORD ?
    Bottom WORD ?
SMALL_RECT ENDS

SYSTEMTIME STRUCT
    wYear WORD ?
    wMonth WORD ?
    wDayOfWeek WORD ?
    wDay WORD ?
    wHour WORD ?
    wMinute WORD ?
    wSecond WORD ?
    wMilliseconds WORD ?
SYSTEMTIME ENDS

FILETIME STRUCT
    loDateTime DWORD ?
    hiDateTime DWORD ?
FILETIME ENDS

CONSOLE_CURSOR_INFO STRUCT
    dwSize DWORD ?
    bVisible DWORD ?
CONSOLE_CURSOR_INFO ENDS

CONSOLE_SCREEN_BUFFER_INFO STRUCT
    dwSize COORD <>
    dwCursorPosition COORD <>
    wAttributes WORD ?
    srWindow SMALL_RECT <>
    dwMaximumWindowSize COORD <>
CONSOLE_SCREEN_BUFFER_INFO ENDS

KEY_EVENT_RECORD STRUCT
    bKeyDown DWORD ?
    wRepeatCount WORD ?
    wVirtualKeyCode WORD ?
    wVirtualScanCode WORD ?
    UNION uChar
    UnicodeChar WORD ?
    AsciiChar BYTE ?
    ENDS
    dwControlKeyState DWORD ?
KEY_EVENT_RECORD ENDS

MOUSE_EVENT_RECORD STRUCT
    dwMousePosition COORD <>
    dwButtonState DWORD ?
    dwMouseControlKeyState DWORD ?
    dwEventFlags DWORD ?
MOUSE_EVENT_RECORD ENDS

WINDOW_BUFFER_SIZE_RECORD STRUCT
    dwSize COORD <>
WINDOW_BUFFER_SIZE_RECORD ENDS

MENU_EVENT_RECORD STRUCT
    dwCommandId DWORD ?
MENU_EVENT_RECORD ENDS

FOCUS_EVENT_RECORD STRUCT
    bSetFocus DWORD ?
FOCUS_EVENT_RECORD ENDS

INPUT_RECORD STRUCT
    EventType WORD ?
    ALIGN 4
    UNION Event
    KEY_EVENT_RECORD <>
    MOUSE_EVENT_RECORD <>
    WINDOW_BUFFER_SIZE_RECORD <>
    MENU_EVENT_RECORD <>
    FOCUS_EVENT_RECORD <>
    ENDS
INPUT_RECORD ENDS

